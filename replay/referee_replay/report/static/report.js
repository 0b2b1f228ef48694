{
  const data = JSON.parse(document.getElementById("data").textContent);
  const values = Referee.unpack(data.parts);
  const stage = document.getElementById("stage");
  const viewer = new Referee.Viewer(stage, document.getElementById("timeline"), data.rules);
  const linked = () => Number(/^#r(\d+)$/.exec(location.hash)?.[1]);
  const follow = () => {
    if (!linked()) return;
    viewer.show(linked());
    // After the browser's own jump to the timeline's row.
    requestAnimationFrame(() => stage.parentElement.scrollIntoView());
  };

  document.body.classList.add("scripted");
  viewer.views = data.views.map((number) => values[number]);
  viewer.show(linked() || data.at);
  viewer.onshow = () => {
    try {
      history.replaceState(null, "", `${location.href.split("#")[0]}#r${viewer.seq}`);
    } catch {
      // Some browsers limit how often a page may do this.
    }
  };
  addEventListener("load", follow);
  addEventListener("hashchange", follow);
}
