// A spot is {seat, card}.
{
  const { h, count, SEATS } = Referee;

  const played = (play, won) =>
    h(
      `.numeral.${play.parry ? "parry" : ""}.${won ? "won" : ""}`,
      h("b", play.card || "?"),
      h("small", play.parry ? "Parry" : "Hit"),
    );

  const clash = (one, { near, far }) => {
    const side = (seat) => played(seat === "SEAT_A" ? one.a : one.b, one.scorer === seat);
    const score = one.points ? `${one.scorer === far ? "▲" : "▼"} ${one.points}` : one.rush ? "Rush" : "–";
    return h("li.clash", side(far), h(`span.gain.${one.rush ? "rush" : ""}`, score), side(near));
  };

  const sealed = (player) => {
    if (player.choice) return played(player.choice);
    return player.has_chosen ? h(".numeral.back", h("small", "chosen")) : h(".numeral.empty");
  };

  const hand = (player, touch) =>
    Array.from({ length: 10 }, (_, at) => {
      const card = at + 1;
      if (!player.unseen.includes(card)) return h(".numeral.empty", { "aria-hidden": "true" }, h("b", card));
      const touched = touch({ seat: player.seat, card });
      if (!touched) return h(".numeral", h("b", card));
      const attributes = {
        "data-key": `card ${card}`,
        "aria-label": `Card ${card}`,
        "aria-pressed": String(Boolean(touched.mark)),
        onclick: touched.press,
      };
      return h("button.numeral.offered", attributes, h("b", card));
    });

  const side = (game, seat, table) => {
    const player = game.players[SEATS.indexOf(seat)];
    const hidden = player.unseen.length - player.hand_count;
    return h(
      `section.side.${seat === table.far ? "far" : "near"}`,
      h(
        ".strip",
        table.plate(seat),
        h("span.tag", `${player.parries_left} of 2 Parries left`),
        player.just_parried && h("span.tag", "just parried"),
        h("span.tag", `${count(player.rounds_won, "round")} won`),
        h(
          "span.score",
          { title: "This round's score" },
          game.rounds.at(-1)[`score_${seat.at(-1).toLowerCase()}`],
        ),
      ),
      h(".hand", hand(player, table.touch)),
      hidden > 0 && h("p.aside", `${hidden} of these went under a Parry.`),
    );
  };

  const draw = (view, table) => {
    const game = view.bash_and_smash;
    const player = (seat) => game.players[SEATS.indexOf(seat)];
    const isOpen = !game.rounds.at(-1).over && !view.result;
    return [
      side(game, table.far, table),
      h(
        ".centre",
        h(
          ".ribbon",
          game.rounds.map((round, at) =>
            h(
              `span.tag.${round.over ? "" : "bright"}`,
              `Round ${at + 1} · A ${round.score_a}–${round.score_b} B`,
            ),
          ),
          game.rush_cards > 0 && h("span.tag.alarm", `Rush: ${game.rush_cards} cards, and the lower wins`),
          game.last_round && h("span.tag.alarm", "Last round"),
          table.matchClock,
        ),
        h(
          "ol.clashes",
          game.clashes.map((one) => clash(one, table)),
          isOpen && h("li.clash", sealed(player(table.far)), h("span.gain", "v"), sealed(player(table.near))),
        ),
      ),
      side(game, table.near, table),
    ];
  };

  Referee.games["bash-and-smash"] = { draw };
}
