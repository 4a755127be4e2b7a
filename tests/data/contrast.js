// Gives each piece of text whose contrast to its ground is below 4.5, as WCAG 2 defines it.
(() => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of layers) {
      pen.fillStyle = colour;
      pen.fillRect(0, 0, 1, 1);
    }
    const linear = (byte) => (byte / 255 <= 0.04045 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const faults = new Set();
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement: holder } = texts.currentNode;
    if (!data.trim() || !holder.getClientRects().length) continue;
    const grounds = [];
    for (let at = holder; at; at = at.parentElement) grounds.unshift(getComputedStyle(at).backgroundColor);
    const box = holder.closest(".node")?.querySelector("rect");
    if (box) grounds.push(getComputedStyle(box).fill);
    const ink = getComputedStyle(holder)[box ? "fill" : "color"];
    const [ground, text] = [luminance(grounds) + 0.05, luminance([...grounds, ink]) + 0.05];
    const contrast = Math.max(ground / text, text / ground);
    if (contrast < 4.5) faults.add(`${contrast.toFixed(2)} for ${data.trim()}`);
  }
  return [...faults];
})();
