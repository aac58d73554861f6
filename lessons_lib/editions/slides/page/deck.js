// Each slide's content is made as large as its stage allows.
function fit(stage) {
  const content = stage.firstElementChild;
  const fits = () => stage.scrollHeight <= stage.clientHeight && stage.scrollWidth <= stage.clientWidth;
  let [low, high] = [0.2, 2];
  for (let zoom = high; high - low > 0.03; zoom = (low + high) / 2) {
    content.style.zoom = zoom;
    if (fits()) low = zoom;
    else high = zoom;
  }
  content.style.zoom = low * 0.98; // text is a little wider at some scales
}

addEventListener("load", () => {
  document.querySelectorAll(".stage").forEach(fit);
  document.querySelector(".reveal").classList.remove("unfitted");
  Reveal.initialize({
    width: 1200, height: 700, center: false, hash: true, slideNumber: true,
    transition: "none", plugins: [RevealNotes],
  });
});
