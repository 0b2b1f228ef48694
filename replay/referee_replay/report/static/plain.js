// Any game's table, from its view's term. A spot is {text}.
{
  const { h, SEATS } = Referee;
  const FACE_DOWN = "?";

  /** Each argument's values, by name. */
  const parts = (term) => {
    const found = new Map();
    for (const { name, term: inner, text, number, flag } of term?.arguments ?? []) {
      found.set(name, [...(found.get(name) ?? []), inner ?? text ?? number ?? (flag ? "yes" : "no")]);
    }
    return found;
  };

  const card = (text, touch) => {
    if (text === FACE_DOWN) return h("span.face.down", { role: "img", "aria-label": "A hidden card" });
    const style = `face.${/[♥♦]/.test(text) ? "red" : ""}`;
    const press = touch({ text })?.press;
    return press
      ? h(`button.${style}.offered`, { "data-key": `card ${text}`, onclick: press }, text)
      : h(`span.${style}`, text);
  };

  const draw = (view, table) => {
    const value = (name, one, isAlone) => {
      if (one.arguments) return h(".groups.inner", { title: one.code }, groups(parts(one), one.code));
      if (name === "seat" && view.names[one - 1]) return h("bdi", view.names[one - 1]);
      const isCard = typeof one === "number" ? !isAlone : one.length <= 3 && !["yes", "no"].includes(one);
      return isCard ? card(String(one), table.touch) : h("b", one);
    };
    const groups = (found, otherwise) =>
      found.size
        ? [...found].map(([name, values]) =>
            h(
              ".group",
              h("small", name.replaceAll("_", " ")),
              h("", values.map((one) => value(name, one, values.length === 1))),
            ),
          )
        : otherwise;

    const shared = parts(view.term);
    const players = shared.get("players")?.filter((one) => one.arguments);
    const isSeated = players?.length === 2 && shared.delete("players");
    const side = (seat, where) =>
      h(
        `section.${where}`,
        table.plate(seat),
        isSeated && h(".groups", groups(parts(players[SEATS.indexOf(seat)]))),
      );
    return [
      side(table.far, "far"),
      h(".centre", h(".groups", groups(shared)), h(".ribbon", table.matchClock)),
      side(table.near, "near"),
    ];
  };

  Referee.drawPlainly = draw;
}
