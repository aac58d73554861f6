// The section being read is the last whose heading has passed this far up the window.
const READING_LINE = 1 / 4;
const SMALLEST_SCALE = 0.75;

function sectionBeingRead() {
  const top = (anchor) => anchor.parentElement.getBoundingClientRect().top;
  const anchors = [...document.querySelectorAll('article section > [id^="section-"][id*="-of-"]')];
  const linked = document.getElementById(decodeURIComponent(location.hash.slice(1)))?.closest("section");
  const isInView = (anchor) => top(anchor) >= 0 && top(anchor) < innerHeight;
  const isAtTheEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
  const line = innerHeight * (isAtTheEnd ? 1 : READING_LINE);
  return (
    // A link to a short last section cannot bring it to the top.
    anchors.find((anchor) => anchor.parentElement === linked && isInView(anchor)) ??
    anchors.findLast((anchor) => top(anchor) < line)
  );
}

// A figure always fits the page. Where that makes it small, a button lets it scroll at full size.
function offerFullSize(figure) {
  const button = document.getElementById("enlarge")?.content.firstChild.cloneNode(true);
  if (!button) return;
  button.onclick = () => (button.ariaPressed = figure.classList.toggle("full-size"));
  (figure.closest("picture") ?? figure).after(button);
  new ResizeObserver(() => {
    const phone = figure.parentElement.querySelector(":scope > source");
    const drawn = phone && matchMedia(phone.media).matches ? phone : figure;
    const scale = figure.getBoundingClientRect().width / drawn.getAttribute("width");
    button.hidden = scale > SMALLEST_SCALE && !figure.classList.contains("full-size");
  }).observe(figure);
}

addEventListener("DOMContentLoaded", () => {
  const link = document.querySelector(".language-switch");
  for (const event of ["pointerdown", "focus", "click"]) {
    link?.addEventListener(event, () => {
      const page = link.getAttribute("href").split(/[?#]/)[0];
      const section = sectionBeingRead();
      link.setAttribute("href", page + location.search + (section ? `#${section.id}` : ""));
    });
  }

  // After a search Sphinx wraps each hit in an element, which would break these.
  for (const element of document.querySelectorAll("svg *, math *, style")) {
    element.classList.add("nohighlight");
  }

  document.querySelectorAll(".tito :is(svg, img)").forEach(offerFullSize);
});
