"""What an operator is told, and gets back, after a slip."""

import pytest

from referee_admin import rekeying
from referee_admin.backup import back_up
from referee_admin.restoring import restore
from referee_store.errors import Unavailable
from tests.clients.admin.operating import hosted


async def test_ways_back_from_a_backup(tmp_path):
    folder, file = tmp_path / "data", tmp_path / "backup.gz"
    async with hosted(folder) as host:
        await back_up(folder, "", file)
        with pytest.raises(Unavailable, match="Stop it, and restore into a new folder"):
            await restore(folder, "", file)

        (folder / "organiser-token").unlink()
        await rekeying.restore_keys(folder, "", file)
        assert (folder / "organiser-token").read_text().strip() == host.organiser.token

        # The signing key is changed and then lost, and the only backup is from before.
        match = await host.match()
        await rekeying.rotate_key(folder, "")
    (folder / "keys.json").unlink()
    await restore(tmp_path / "spare", "", file)
    (tmp_path / "spare" / "keys.json").rename(folder / "keys.json")
    await rekeying.adopt_keys(folder, "")
    async with hosted(folder) as again:
        await match.at(again).play("a: concede")
