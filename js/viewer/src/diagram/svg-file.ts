// Turns the picture on the page into an SVG file that stands alone.

/** What the page's style sheet sets. As attributes, these also reach programs that know little CSS. */
const STYLES_OF_SHAPES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray"];
const STYLES_OF_TEXT = ["fill", "font-family", "font-size", "font-style", "font-weight", "text-anchor"];

/** The characters that XML cannot hold, even escaped. */
const NOT_IN_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

export function svgFile(picture: SVGSVGElement): Blob {
  const copy = picture.cloneNode(true) as SVGSVGElement;
  const originals = picture.querySelectorAll("*");
  for (const [position, element] of copy.querySelectorAll("*").entries()) {
    const original = originals[position];
    if (original instanceof SVGGeometryElement || original instanceof SVGTextElement) {
      const computed = getComputedStyle(original);
      for (const name of original instanceof SVGTextElement ? STYLES_OF_TEXT : STYLES_OF_SHAPES) {
        element.setAttribute(name, computed.getPropertyValue(name));
      }
    }
    // A link leads somewhere only while the model is open.
    element.removeAttribute("href");
  }
  for (const hitArea of copy.querySelectorAll(".reach")) hitArea.remove();
  copy.setAttribute("width", String(picture.viewBox.baseVal.width));
  copy.setAttribute("height", String(picture.viewBox.baseVal.height));
  const markup = new XMLSerializer().serializeToString(copy).replace(NOT_IN_XML, "\ufffd");
  return new Blob([markup], { type: "image/svg+xml" });
}
