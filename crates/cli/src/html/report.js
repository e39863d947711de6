// The page of `wavelift report`: two pictures over the instructions, and the listing that they point into.
// A picture costs one pass over its data, and the listing makes only the rows in view, so large kernels stay quick.

const LEFT = 42, RIGHT = 92, ROW = 18, FEWEST_SHOWN = 8;
const ROLES = { store: "--bad", reload: "--warm", copy: "--good", constant: "--faint" };
const HUES = [215, 32, 155, 285, 350, 55, 185];
const colour = name => getComputedStyle(document.body).getPropertyValue(name);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const nameOf = line => data.source[line]?.name ?? "a value of the compiler's own";
const quote = line => data.source[line] && `${data.source[line].place}: ${data.source[line].text}`;

// Clears a canvas, and gives its pen with the horizontal scale of the instructions in view.
function prepare(canvas, view, height) {
  canvas.style.height = height + "px";
  const width = canvas.clientWidth, right = width - RIGHT, pen = canvas.getContext("2d");
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px " + getComputedStyle(document.body).fontFamily;
  pen.textBaseline = "middle";
  const x = index => LEFT + (right - LEFT) * clamp((index - view.from) / (view.to - view.from), 0, 1);
  const box = (fill, alpha, ...rectangle) => {
    [pen.fillStyle, pen.globalAlpha] = [fill, alpha];
    pen.fillRect(...rectangle);
    pen.globalAlpha = 1;
  };
  const text = (words, left, top, align, fill = "--faint") => {
    [pen.fillStyle, pen.textAlign] = [colour(fill), align];
    pen.fillText(words, left, top);
  };
  const rule = (top, stroke, dashes) => {
    pen.strokeStyle = colour(stroke);
    pen.setLineDash(dashes);
    pen.stroke(new Path2D(`M${LEFT} ${Math.round(top) + .5}H${right + 4}`));
    pen.setLineDash([]);
  };
  const cursor = (top, bottom) => {
    if (view.at < view.from || view.at >= view.to) return;
    box(colour("--ink"), .8, Math.round(x(view.at + .5)), top, 1, bottom - top);
  };
  return { pen, right, x, box, text, rule, cursor };
}

// The first and last instruction of each loop, read off the branches that go back.
function findLoops({ code, labels }) {
  const places = new Map(Object.entries(labels).flatMap(([index, names]) => names.map(name => [name, +index])));
  const spans = code.map((text, index) => [places.get(text.split(" ")[1]), index]);
  return [...new Map(spans.filter(([first, last]) => first <= last))];
}

function drawPressure(canvas, view) {
  const { file } = view, height = 240, top = 14, bottom = height - 20, paper = prepare(canvas, view, height);
  const { x, box, text, rule, cursor } = paper;
  // The thresholds count reserved registers, and the pressure does not.
  const rooms = file.steps.map(([waves, registers]) => [waves, registers - file.reserved]);
  const most = Math.max(file.peak, file.used - file.reserved);
  const next = rooms.findLast(([, registers]) => registers >= most)?.[1] ?? 0;
  const ceiling = 1.06 * Math.max(most, Math.min(next, 2 * most + 16), 4);
  const y = count => bottom - (bottom - top) * count / ceiling, faint = colour("--faint");

  for (const [first, last] of view.loops) box(faint, .09, x(first), top, x(last + 1) - x(first), bottom - top);
  drawCurve(paper, view, y);
  drawThresholds(paper, file, rooms.filter(([, registers]) => registers <= ceiling), y);
  rule(bottom, "--rule", []);
  for (const count of ticks(0, ceiling, 5)) text(count, LEFT - 6, y(count), "right");
  if (file.budget <= ceiling) {
    rule(y(file.budget), "--bad", []);
    text(`budget ${file.budget}`, paper.right - 2, y(file.budget) - 7, "right", "--bad");
  }
  Object.entries(ROLES).forEach(([role, name], lane) => {
    const fill = colour(name), width = Math.max(1, x(view.from + 1) - LEFT);
    for (let index = view.from; index < view.to; index++) {
      if (file.roles[index] == role) box(fill, 1, x(index), bottom + 3 + 4 * lane, width, 4);
    }
  });
  cursor(top, height);
}

// Each step is at least a pixel wide, and shows the highest count in it. What is over the budget is red.
function drawCurve({ pen, right, x }, { file, from, to }, y) {
  const stride = Math.ceil((to - from) / (right - LEFT));
  let outline = "";
  for (let index = from; index < to; index += stride) {
    const level = y(Math.max(...file.pressure.slice(index, index + stride)));
    outline += `${outline ? "L" : "M"}${x(index)} ${level}H${x(index + stride)}`;
  }
  const edge = Math.max(0, y(file.budget) - 1);
  for (const [fill, top, bottom] of [["--bad", 0, edge], ["--accent", edge, y(0) + 1]]) {
    pen.save();
    pen.clip(new Path2D(`M0 ${top}H${right}V${bottom}H0Z`));
    pen.fillStyle = pen.strokeStyle = colour(fill);
    pen.lineWidth = 1.5;
    pen.stroke(new Path2D(outline));
    pen.globalAlpha = .2;
    pen.fill(new Path2D(`${outline}V${y(0)}H${LEFT}Z`));
    pen.restore();
  }
}

// Where they crowd, the step that the kernel is on comes first, and then the one that would gain a wave.
function drawThresholds({ right, text, rule }, file, steps, y) {
  const own = steps.findLastIndex(([, registers]) => registers >= file.used - file.reserved), drawn = [];
  for (const step of [steps[own], steps[own + 1], steps.at(-1), ...steps].filter(Boolean)) {
    const [waves, registers] = step, level = y(registers);
    if (drawn.some(other => Math.abs(other - level) < 12)) continue;
    drawn.push(level);
    if (registers != file.budget) rule(level, "--faint", [2, 4]);
    text(`${plural(waves, "wave")} ≤ ${registers}`, right + 8, level, "left", step == steps[own] ? "--ink" : "--faint");
  }
}

// A hue for each of the operations whose values hold the most registers for the longest.
function chooseHues(file) {
  const areas = new Map();
  for (const [, start, end, line] of file.holdings) {
    if (line) areas.set(data.source[line].operation, end - start + (areas.get(data.source[line].operation) ?? 0));
  }
  const largest = [...areas].sort((a, b) => b[1] - a[1]).slice(0, HUES.length);
  return new Map(largest.map(([operation], rank) => [operation, HUES[rank]]));
}

const shade = (hue, lightness) => `hsl(${hue ?? 220} ${hue == null ? 8 : 58}% ${lightness})`;

const mapScale = file => {
  const count = file.holdings.reduce((count, [register]) => Math.max(count, register + 1), 1);
  const step = clamp(Math.floor(400 / count), 2, 26);
  return { count, step, top: 6, bottom: 6 + count * step };
};

function drawMap(canvas, view) {
  const { file } = view, { count, step, top, bottom } = mapScale(file);
  const { pen, right, x, box, text, rule, cursor } = prepare(canvas, view, bottom + 22);
  const y = register => bottom - (register + 1) * step, lightness = parseInt(colour("--fill"));
  box(colour("--page"), 1, LEFT, top, right - LEFT, bottom - top);
  for (const [register, start, end, line] of file.holdings) {
    if (end <= view.from || start >= view.to) continue;
    const width = x(end) - x(start), alpha = view.value == null || view.value == line ? 1 : .18;
    // Lightness tells the values of one operation apart.
    const fill = shade(view.hues.get(data.source[line]?.operation), `${lightness + line * 3 % 5 * 3 - 6}%`);
    box(fill, alpha, x(start), y(register), width > 4 ? width - 1 : Math.max(width, .6), step - (step > 3));
    const name = step >= 12 && width > 18 && data.source[line]?.name;
    if (name && pen.measureText(name).width < width - 6) {
      text(name, x(start) + 3, y(register) + step / 2, "left", "--ink");
    }
  }
  const every = 2 ** Math.max(0, Math.ceil(Math.log2(18 / step)));
  for (let register = 0; register < count; register += every) {
    text(file.prefix + register, LEFT - 6, y(register) + step / 2, "right");
  }
  for (const index of ticks(view.from, view.to - 1, 8)) text(index, x(index + .5), bottom + 12, "center");
  text("instruction", right + 22, bottom + 12, "left");
  rule(bottom, "--rule", []);
  cursor(top, bottom);
}

// The listing has a row for each instruction and each label.
function makeListing(kernel, view, choose) {
  const rows = kernel.code.flatMap((text, index) =>
    [...(kernel.labels[index] ?? []).map(label => ({ label })), { text, index }]);
  const sheet = element("div", { style: `height: ${rows.length * ROW}px` });
  const node = element("div", { class: "listing", tabindex: 0, onscroll: draw }, sheet);
  node.onkeydown = event => {
    const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!move) return;
    event.preventDefault();
    choose(view.at + move);
  };
  function row({ label, text, index }, top) {
    const style = `top: ${top}px`, line = kernel.lines[index];
    if (label) return element("div", { class: "row faint", style }, ` ${label}:`);
    const related = line && line == (view.value ?? kernel.lines[view.at]);
    const classes = ["row", view.file.roles[index], related && "related", index == view.at && "chosen"];
    return element("div", { class: classes.filter(Boolean).join(" "), style, onclick: () => choose(index) },
      [data.source[line]?.number ?? "", view.file.pressure[index]].map(number => element("span", { class: "gutter" }, number)), " " + text);
  }
  function draw() {
    const first = Math.floor(node.scrollTop / ROW), shown = rows.slice(first, first + node.clientHeight / ROW + 2);
    sheet.replaceChildren(...shown.map((one, offset) => row(one, (first + offset) * ROW)));
  }
  function reveal() {
    const top = ROW * rows.findIndex(one => one.index == view.at);
    if (top < node.scrollTop || top > node.scrollTop + node.clientHeight - 2 * ROW) {
      node.scrollTop = top - node.clientHeight / 2;
    }
    draw();
  }
  return { node, draw, reveal };
}

// A click chooses an instruction, and on the map a value too. A drag zooms in.
function listen(canvas, view, { describe, click, draw }) {
  const indexAt = event => {
    const share = (event.offsetX - LEFT) / (canvas.clientWidth - LEFT - RIGHT);
    return clamp(Math.floor(view.from + share * (view.to - view.from)), view.from, view.to - 1);
  };
  const band = element("div", { class: "band" });
  let pressed = null;
  canvas.onpointerdown = event => {
    pressed = { index: indexAt(event), left: event.clientX };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = event => {
    showTip(event, describe(indexAt(event), event));
    if (!pressed || !band.isConnected && Math.abs(event.clientX - pressed.left) < 5) return;
    const { top, height } = canvas.getBoundingClientRect();
    const left = Math.min(pressed.left, event.clientX), width = Math.abs(event.clientX - pressed.left);
    band.style = `top: ${top}px; height: ${height}px; left: ${left}px; width: ${width}px`;
    document.body.append(band);
  };
  canvas.onpointerup = event => {
    if (!band.isConnected) return click(indexAt(event), event);
    const [first, last] = [pressed.index, indexAt(event)].sort((a, b) => a - b);
    if (last - first >= FEWEST_SHOWN) [view.from, view.to] = [first, last + 1];
    draw();
  };
  canvas.onlostpointercapture = () => {
    pressed = null;
    band.remove();
  };
  canvas.onpointerleave = hideTip;
}

function overview(kernel) {
  const figure = ([number, caption]) =>
    element("div", {}, element("b", {}, number), hint(caption));
  return element("div", { class: "split" },
    panel(kernel.summary.map(sentences => element("p", {}, sentences))),
    element("section", { class: "panel figures" }, kernel.figures.map(figure)));
}

start("report", (kernel, main) => {
  const count = kernel.code.length;
  const view = { loops: findLoops(kernel), from: 0, to: count, file: null, hues: null, at: 0, value: null };
  const pressure = element("canvas", { role: "img", "aria-label": "Register pressure along the program" });
  const map = element("canvas", { role: "img", "aria-label": "Which value holds which register" });
  const source = element("p", { class: "source" }), listing = makeListing(kernel, view, choose);
  const button = (text, onclick) => element("button", { onclick }, text);
  const whole = button("Zoom out", () => { [view.from, view.to] = [0, count]; draw(); });
  const peak = button("Go to the peak", () => choose(view.file.peakAt));
  const tabs = kernel.files.map(file => button(file.name, () => showFile(file)));
  const legend = bar();

  function draw() {
    tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", kernel.files[index] == view.file));
    whole.disabled = view.to - view.from == count;
    drawPressure(pressure, view);
    drawMap(map, view);
    source.textContent = quote(view.value ?? kernel.lines[view.at]) ?? "No line of the input asks for this.";
    listing.draw();
  }
  function choose(index, value = null) {
    [view.at, view.value] = [clamp(index, 0, count - 1), value];
    const span = view.to - view.from;
    if (view.at < view.from || view.at >= view.to) {
      view.from = clamp(view.at - (span >> 1), 0, count - span);
      view.to = view.from + span;
    }
    draw();
    listing.reveal();
  }
  function showFile(file) {
    [view.file, view.hues] = [file, chooseHues(file)];
    const keys = [...view.hues, ["other"]].map(([operation, hue]) => key("■", shade(hue, "var(--fill)"), operation));
    legend.replaceChildren(hint("Made by"), ...keys);
    choose(file.peakAt);
  }
  function holdingAt(index, event) {
    const { step, bottom } = mapScale(view.file), wanted = Math.floor((bottom - event.offsetY) / step);
    return view.file.holdings.findLast(([register, start, end]) => register == wanted && start <= index && index < end);
  }
  listen(pressure, view, {
    draw,
    click: index => choose(index),
    describe: index =>
      [`${view.file.pressure[index]} ${view.file.name} wanted`, kernel.code[index], quote(kernel.lines[index])],
  });
  listen(map, view, {
    draw,
    click: (index, event) => choose(index, holdingAt(index, event)?.[3]),
    describe(index, event) {
      const [register, start, end, line] = holdingAt(index, event) ?? [];
      if (register == null) return [];
      return [`${view.file.prefix}${register} holds ${nameOf(line)}, instructions ${start} to ${end - 1}`, quote(line)];
    },
  });

  const keys = Object.entries(ROLES).map(([role, name]) => key("■", `var(${name})`, role));
  main.append(
    overview(kernel),
    element("div", { class: "split" },
      panel(
        bar(element("h2", {}, "Pressure before spilling"), element("span", { class: "push" }), tabs, peak, whole),
        pressure,
        bar(hint("Loops are shaded. Under the curve, what the allocator added:"), keys),
        bar(element("h2", {}, "Which value holds which register"),
          hint("Point for its name, click to follow it, drag to zoom.")),
        map,
        legend),
      element("section", { class: "panel stack code" },
        bar(element("h2", {}, "Assembly"), hint("Input line, pressure, instruction")), listing.node, source)),
    element("div", { class: "halves" },
      kernel.sections.map(section => panel(element("h2", {}, section.title), table(section.table)))));
  if (count) showFile(kernel.files[0]);
  return count ? draw : () => {};
});
