"""An observer in the page that times trials on its own, as a reference for the page's timing."""

# For each new element that matches `selector`, it takes the first frame after the element appears,
# and logs the time from there to the next key press.
OBSERVER = """selector => {
  window.observed = [];
  let current = null, onset = null;
  new MutationObserver(() => {
    const stimulus = document.querySelector(selector);
    if (!stimulus || stimulus === current) return;
    current = stimulus;
    window.onScreen = false;
    requestAnimationFrame((time) => { onset = time; window.onScreen = true; });
  }).observe(document.body, { childList: true, subtree: true });
  addEventListener("keydown", (event) => {
    if (window.onScreen) window.observed.push(event.timeStamp - onset);
    window.onScreen = false;
  }, true);
}"""
