// The Streamlit component. It hands the whole window to the stage, once: Streamlit calls it again
// after each reconnection, and a trial on the screen must not notice.
export default function ({ data }) {
  if (window.stageMounted) return;
  window.stageMounted = true;
  import(new URL(`${data.base}stage/stage.js`, location.href))
    .then(({ open }) => open(data))
    .catch((error) => {
      console.error(error);
      document.body.textContent = "The page did not load completely. Trying again…";
      setTimeout(() => location.reload(), 3000);
    });
}
