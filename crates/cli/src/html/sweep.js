// The page of `wavelift sweep`: a cost against the waves that each variant reaches, and the table.

const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const MEASURES = {
  elapsed_cycles: "Elapsed cycles (modelled)", modelled_cycles: "Cycles of each wave alone",
  executed_instructions: "Executed instructions", code_bytes: "Code bytes",
  vgpr_spills: "VGPR spills", vgprs: "VGPRs", compile_ms: "Compile time (ms)",
};
// Policies differ in shape as well as in colour.
const MARKERS = [
  ["●", "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0"], ["■", "M-4.5-4.5h9v9h-9z"], ["▲", "M0-6L6 5H-6z"],
  ["◆", "M0-6L6 0L0 6L-6 0z"], ["▼", "M0 6L6-5H-6z"], ["▶", "M6 0L-5 6V-6z"],
];
const marker = policy => MARKERS[policy % MARKERS.length];
const tint = policy => `hsl(${220 + policy * 137.5} 70% var(--stroke))`;

function plot(variants, policies, measure, width) {
  const height = 400, left = 76, right = width - 16, top = 14, bottom = height - 44;
  const waves = variants.map(variant => variant.waves), costs = variants.map(variant => variant[measure]);
  const fewest = Math.min(...waves), most = Math.max(...waves), ceiling = 1.08 * Math.max(...costs) || 1;
  const column = (right - left) / (most - fewest + 1), spread = Math.min(16, .7 * column / policies.length);
  const x = count => left + column * (count - fewest + .5), y = cost => bottom - (bottom - top) * cost / ceiling;
  const text = (words, attributes) => shape("text", { "text-anchor": "middle", ...attributes }, words);
  const parts = [
    text("Waves per SIMD (more is better)", { x: (left + right) / 2, y: height - 6 }),
    text(`${MEASURES[measure]} (less is better)`, { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)` }),
  ];
  for (const cost of ticks(0, ceiling, 7)) {
    const words = cost.toLocaleString("en", { notation: ceiling > 1e5 ? "compact" : "standard" });
    parts.push(shape("path", { d: `M${left} ${y(cost)}H${right}`, stroke: "var(--rule)" }),
      text(words, { x: left - 8, y: y(cost) + 4, "text-anchor": "end" }));
  }
  for (let count = fewest; count <= most; count++) {
    parts.push(text(count, { x: x(count), y: bottom + 18 }));
    if ((count - fewest) % 2 == 0) continue;
    const band = { x: x(count - .5), y: top, width: column, height: bottom - top };
    parts.push(shape("rect", { ...band, fill: "var(--faint)", opacity: .06 }));
  }

  // Within its column, each policy stands a little to one side, so that equal results all show.
  const place = variant =>
    [x(variant.waves) + spread * (policies.indexOf(variant.series) - (policies.length - 1) / 2), y(variant[measure])];
  const best = variants.filter(variant => variant.best).sort((a, b) => a.waves - b.waves || a[measure] - b[measure]);
  const front = best.map(variant => [x(variant.waves), y(variant[measure])]).join(" ");
  parts.push(shape("polyline", { points: front, fill: "none", stroke: "var(--faint)", "stroke-dasharray": "4 4" }));
  for (const variant of [...variants.filter(variant => !variant.best), ...best]) {
    const policy = policies.indexOf(variant.series);
    const figures = Object.keys(MEASURES).filter(name => variant[name] != null)
      .map(name => `${MEASURES[name]}: ${variant[name].toLocaleString("en")}`);
    const target = variant.baseline ? "" : `, target ${variant.targets}`;
    const title = `${variant.series}${target}: ${plural(variant.waves, "wave")}`;
    if (variant.winner) {
      const [cx, cy] = place(variant);
      parts.push(shape("circle", { cx, cy, r: 12, style: `stroke: ${tint(policy)}; stroke-width: 1.5; fill: none` }));
    }
    parts.push(shape("path", {
      d: marker(policy)[1], transform: `translate(${place(variant)}) scale(${variant.best ? 1.25 : 1})`,
      style: `stroke: ${tint(policy)}; stroke-width: 1.5; fill: ${variant.best ? tint(policy) : "var(--panel)"}`,
      onpointermove: event => showTip(event, [title, ...figures]), onpointerleave: hideTip,
    }));
  }
  return shape("svg", { width, height, role: "img", "aria-label": `${MEASURES[measure]} against waves` }, parts);
}

start("sweep", (kernel, main) => {
  const variants = kernel.variants.filter(variant => variant.waves != null);
  const policies = [...new Set(kernel.variants.map(variant => variant.series))];
  const measures = Object.keys(MEASURES).filter(name => variants.some(variant => variant[name] != null));
  const picture = element("div", { class: "scroll" });
  let measure = measures[0];
  const tabs = measures.map(name => element("button", { onclick() { measure = name; draw(); } }, MEASURES[name]));
  function draw() {
    tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", measures[index] == measure));
    // A baseline lacks the measures that only the compiler knows.
    const measured = variants.filter(variant => variant[measure] != null);
    if (measured.length) picture.replaceChildren(plot(measured, policies, measure, picture.clientWidth));
  }
  const rowClass = index => kernel.variants[index].error ? "failed" : kernel.variants[index].best ? "best" : "";
  const legend = "Filled marks are the variants that no other beats." + (kernel.verdict ? " The winner has a ring." : "");
  main.append(
    panel(
      bar(element("h2", {}, "What a wave costs"), element("span", { class: "push" }), tabs),
      picture,
      bar(policies.map((name, policy) => key(marker(policy)[0], tint(policy), name)),
        element("span", { class: "hint push" }, legend))),
    panel(table(kernel.table, rowClass), kernel.verdict ? element("p", {}, kernel.verdict) : [],
      kernel.notes.map(note => element("p", { class: "hint" }, note))));
  return draw;
});
