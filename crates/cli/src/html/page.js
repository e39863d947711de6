"use strict";
// What both pages share. Text enters the document only through `append` and `textContent`, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(child => child != null));
  return node;
}

const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const panel = (...children) => element("section", { class: "panel stack" }, ...children);
const bar = (...children) => element("div", { class: "bar" }, ...children);
const hint = text => element("span", { class: "hint" }, text);
const key = (symbol, colour, text) =>
  element("span", { class: "key" }, element("i", { style: `color: ${colour}` }, symbol), text);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count == 1 ? "" : "s"}`;

// A row that is short of cells stretches its last one over the rest.
function table({ head, numeric, rows }, rowClass = () => "") {
  const cells = (tag, row) => row.map((text, column) => {
    const spare = column == row.length - 1 ? head.length - row.length : 0;
    return element(tag, spare ? { colspan: spare + 1 } : { class: numeric[column] ? "number" : "" }, text);
  });
  const body = rows.map((row, index) => element("tr", { class: rowClass(index) }, cells("td", row)));
  return element("div", { class: "scroll" },
    element("table", {}, element("thead", {}, element("tr", {}, cells("th", head))), element("tbody", {}, body)));
}

// Round numbers from `low` to `high`, about `count` of them.
function ticks(low, high, count) {
  const rough = Math.max(1, (high - low) / count), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough), values = [];
  for (let value = Math.ceil(low / step) * step; value <= high; value += step) values.push(value);
  return values;
}

const tip = element("div", { class: "tip", hidden: "" });
function showTip(event, lines) {
  tip.textContent = lines.filter(Boolean).join("\n");
  tip.hidden = !tip.textContent;
  tip.style.left = "0";
  tip.style.left = Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 24)) + "px";
  tip.style.top = Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 4) + "px";
}
const hideTip = () => { tip.hidden = true; };

// Shows one of `data.kernels` at a time. `show` fills the page, and returns a function that draws it.
function start(command, show) {
  const heading = element("h1"), place = element("span", { class: "faint" }), main = element("main");
  let draw = () => {};
  function choose(kernel) {
    document.title = `${kernel.name}: wavelift ${command}`;
    heading.textContent = kernel.name;
    place.textContent = kernel.place;
    main.replaceChildren();
    draw = show(kernel, main);
    draw();
  }
  const menu = element("select",
    { class: "push", "aria-label": "Kernel", onchange: () => choose(data.kernels[menu.selectedIndex]) },
    data.kernels.map(kernel => element("option", {}, `${kernel.name} (${kernel.place})`)));
  document.body.append(element("header", {}, heading, place, data.kernels.length > 1 ? menu : null), main, tip);
  addEventListener("resize", () => draw());
  matchMedia("(prefers-color-scheme: dark)").onchange = () => draw();
  if (data.kernels.length) choose(data.kernels[0]);
  else heading.textContent = "There is no kernel to show.";
}
