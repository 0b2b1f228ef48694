import gc
import time
from concurrent.futures import ThreadPoolExecutor

from referee.locales import catalogue


def test_threads_read_sentences_from_the_source_at_once():
    def read(depth, number):
        source = f'phrase("test.{number}", "Text")\n' + "a = [[[[b]]]]\n" * 200
        return read(depth - 1, number) if depth else catalogue._entries.__wrapped__(source)

    def give_way(*_):
        """As a finaliser may, in the midst of a parse."""
        time.sleep(0)

    gc.callbacks.append(give_way)
    try:
        with ThreadPoolExecutor(4) as threads:
            found = list(threads.map(read, range(12), range(12)))
    finally:
        gc.callbacks.remove(give_way)
    assert [entry.code for [entry] in found] == [f"test.{number}" for number in range(12)]
