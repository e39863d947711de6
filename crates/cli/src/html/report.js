// The page of `wavelift report`: two pictures over the instructions, and the listing that they point into.
// A picture costs one pass over its data, and the listing makes only the rows in view, so large kernels stay quick.

const LEFT = 42, RIGHT = 92, ROW = 18, FEWEST_SHOWN = 8;
const ROLES = { store: "--bad", reload: "--warm", copy: "--good", constant: "--faint" };
const colour = name => getComputedStyle(document.body).getPropertyValue(name);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const nameOf = line => data.source[line]?.name ?? "a value of the compiler's own";
const quote = line => data.source[line] && `line ${line}: ${data.source[line].text}`;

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
    if (view.drag) box(colour("--accent"), .2, x(view.drag[0]), top, x(view.drag[1]) - x(view.drag[0]), bottom - top);
    if (view.at < view.from || view.at >= view.to) return;
    box(colour("--ink"), .8, Math.round(x(view.at + .5)), top, 1, bottom - top);
  };
  return { pen, right, x, box, text, rule, cursor };
}

function drawPressure(canvas, view) {
  const { file } = view, height = 240, top = 14, bottom = height - 20;
  const { pen, right, x, box, text, rule, cursor } = prepare(canvas, view, height);
  // The thresholds count reserved registers, and the pressure does not.
  const rooms = file.steps.map(([waves, registers]) => [waves, registers - file.reserved]);
  const used = file.used - file.reserved, most = Math.max(file.peak, used);
  const next = rooms.findLast(([, registers]) => registers >= most);
  const ceiling = 1.06 * Math.max(most, Math.min(next?.[1] ?? 0, 2 * most + 16), 4);
  const y = count => bottom - (bottom - top) * count / ceiling;

  // Each step is at least a pixel wide, and shows the highest count in it.
  const stride = Math.ceil((view.to - view.from) / (right - LEFT));
  let outline = "";
  for (let index = view.from; index < view.to; index += stride) {
    const level = y(Math.max(...file.pressure.slice(index, index + stride)));
    outline += `${outline ? "L" : "M"}${x(index)} ${level}H${x(index + stride)}`;
  }
  for (const [fill, from, to] of [["--bad", 0, y(file.budget)], ["--accent", y(file.budget), height]]) {
    pen.save();
    pen.clip(new Path2D(`M0 ${from}H${right}V${to}H0Z`));
    pen.fillStyle = pen.strokeStyle = colour(fill);
    pen.lineWidth = 1.5;
    pen.stroke(new Path2D(outline));
    pen.globalAlpha = .2;
    pen.fill(new Path2D(`${outline}V${bottom}H${LEFT}Z`));
    pen.restore();
  }

  rule(bottom, "--rule", []);
  for (const count of ticks(0, ceiling, 5)) text(count, LEFT - 6, y(count), "right");
  const labelled = [];
  const label = (words, count, fill) => {
    if (labelled.some(level => Math.abs(level - y(count)) < 12)) return;
    labelled.push(y(count));
    text(words, right + 8, y(count), "left", fill);
  };
  const steps = rooms.filter(([, registers]) => registers <= ceiling);
  if (file.budget <= ceiling) {
    rule(y(file.budget), "--bad", []);
    text(`budget ${file.budget}`, right - 2, y(file.budget) - 7, "right", "--bad");
  }
  // The step that the kernel is on is labelled first, and then the one that would gain a wave.
  const own = steps.findLastIndex(([, registers]) => registers >= used);
  for (const step of new Set([steps[own], steps[own + 1], steps.at(-1), ...steps].filter(Boolean))) {
    const [waves, registers] = step;
    if (registers != file.budget) rule(y(registers), "--faint", [2, 4]);
    label(`${plural(waves, "wave")} ≤ ${registers}`, registers, step == steps[own] ? "--ink" : "--faint");
  }

  Object.entries(ROLES).forEach(([role, name], lane) => {
    const fill = colour(name);
    for (let index = view.from; index < view.to; index++) {
      if (file.roles[index] != role) continue;
      box(fill, 1, x(index), bottom + 3 + 4 * lane, Math.max(1, x(index + 1) - x(index)), 4);
    }
  });
  cursor(top, height);
}

const mapScale = file => {
  const count = file.holdings.reduce((count, [register]) => Math.max(count, register + 1), 1);
  const step = clamp(Math.floor(400 / count), 2, 20);
  return { count, step, top: 6, bottom: 6 + count * step };
};

function drawMap(canvas, view) {
  const { file } = view, { count, step, top, bottom } = mapScale(file);
  const { pen, right, x, box, text, rule, cursor } = prepare(canvas, view, bottom + 22);
  const y = register => bottom - (register + 1) * step, lightness = colour("--fill");
  box(colour("--page"), 1, LEFT, top, right - LEFT, bottom - top);
  for (const [register, start, end, line] of file.holdings) {
    if (end <= view.from || start >= view.to) continue;
    const width = x(end) - x(start), alpha = view.value == null || view.value == line ? 1 : .18;
    // Steps of the golden angle keep the colours of neighbouring lines apart.
    const fill = `hsl(${line * 137.5} ${line ? 55 : 0}% ${lightness})`;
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
      [line || "", view.file.pressure[index]].map(number => element("span", { class: "gutter" }, number)), " " + text);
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
  }
  return { node, draw, reveal };
}

// A click chooses an instruction, and on the map a value too. A drag zooms in.
function listen(canvas, view, { describe, click, draw }) {
  const indexAt = event => {
    const share = (event.offsetX - LEFT) / (canvas.clientWidth - LEFT - RIGHT);
    return clamp(Math.floor(view.from + share * (view.to - view.from)), view.from, view.to - 1);
  };
  let pressed = null;
  canvas.onpointerdown = event => {
    pressed = { index: indexAt(event), left: event.clientX };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = event => {
    const index = indexAt(event);
    showTip(event, describe(index, event));
    if (!pressed || !view.drag && Math.abs(event.clientX - pressed.left) < 5) return;
    view.drag = [Math.min(pressed.index, index), Math.max(pressed.index, index) + 1];
    draw();
  };
  canvas.onpointerup = event => {
    if (!view.drag) click(indexAt(event), event);
    else if (view.drag[1] - view.drag[0] >= FEWEST_SHOWN) [view.from, view.to] = view.drag;
  };
  canvas.onlostpointercapture = () => {
    pressed = view.drag = null;
    draw();
  };
  canvas.onpointerleave = hideTip;
}

function overview(kernel) {
  const figure = ([number, caption]) =>
    element("div", {}, element("b", {}, number), element("span", { class: "hint" }, caption));
  return element("div", { class: "split" },
    panel(kernel.summary.map(sentences => element("p", {}, sentences))),
    element("section", { class: "panel figures" }, kernel.figures.map(figure)));
}

start("report", (kernel, main) => {
  const count = kernel.code.length;
  const view = { file: kernel.files[0], from: 0, to: count, at: kernel.files[0].peakAt, value: null, drag: null };
  const pressure = element("canvas", { role: "img", "aria-label": "Register pressure along the program" });
  const map = element("canvas", { role: "img", "aria-label": "Which value holds which register" });
  const source = element("p", { class: "source" }), listing = makeListing(kernel, view, choose);
  const button = (text, onclick) => element("button", { onclick }, text);
  const whole = button("Zoom out", () => { [view.from, view.to] = [0, count]; draw(); });
  const peak = button("Go to the peak", () => choose(view.file.peakAt));
  const tabs = kernel.files.map(file => button(file.name, () => { view.file = file; choose(file.peakAt); }));
  let isNew = true;

  function draw() {
    tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", kernel.files[index] == view.file));
    whole.disabled = view.to - view.from == count;
    drawPressure(pressure, view);
    drawMap(map, view);
    source.textContent = quote(view.value ?? kernel.lines[view.at]) ?? "No line of the input asks for this.";
    if (isNew) listing.reveal();
    isNew = false;
    listing.draw();
  }
  function choose(index, value = null) {
    [view.at, view.value, isNew] = [clamp(index, 0, count - 1), value, true];
    const span = view.to - view.from;
    if (view.at < view.from || view.at >= view.to) {
      view.from = clamp(view.at - (span >> 1), 0, count - span);
      view.to = view.from + span;
    }
    draw();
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

  const hint = text => element("span", { class: "hint" }, text);
  const keys = Object.entries(ROLES).map(([role, name]) => key("■", `var(${name})`, role));
  main.append(
    overview(kernel),
    element("div", { class: "split" },
      panel(
        bar(element("h2", {}, "Pressure before spilling"), keys, element("span", { class: "push" }), tabs, peak, whole),
        pressure,
        bar(element("h2", {}, "Which value holds which register"),
          hint("Point for its name, click to follow it, drag to zoom.")),
        map),
      element("section", { class: "panel stack code" },
        bar(element("h2", {}, "Assembly"), hint("Input line, pressure, instruction")), listing.node, source)),
    element("div", { class: "halves" },
      kernel.sections.map(section => panel(element("h2", {}, section.title), table(section.table)))));
  return draw;
});
