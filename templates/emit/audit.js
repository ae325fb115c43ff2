// Draws the treemap, the funnel and the timeline, and searches. Names reach the page only as text.
"use strict";
const report = JSON.parse(document.getElementById("report").textContent);
const search = document.getElementById("search");
const MOST_TILES = 300, BAND = 110;

function add(parent, tag, className, text) {
  const element = parent.appendChild(document.createElement(tag));
  if (className) element.className = className;
  if (text !== undefined) element.textContent = text;
  return element;
}

function reveal(id) {
  const section = document.getElementById(id);
  section.hidden = false;
  return section;
}

function bytes(size) {
  const unit = Math.min(4, Math.floor(Math.log2(Math.max(size, 1)) / 10));
  return `${(size / 1024 ** unit).toFixed(unit ? 1 : 0)} ${["B", "KiB", "MiB", "GiB", "TiB"][unit]}`;
}

const count = number => number.toLocaleString("en-US");
const seconds = ms => `${(ms / 1000).toFixed(1)} s`;
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

// Squarified layout: a row along the shorter side grows for as long as its tiles get squarer.
function squarify(items, {x, y, width, height}) {
  const placed = [];
  let left = sum(items, item => item.size);
  for (let start = 0, end; start < items.length; start = end) {
    const side = Math.min(width, height), scale = width * height / left;
    const worst = (total, smallest) => {
      const depth = total * scale / side;
      return Math.max(items[start].size * scale / depth ** 2, depth ** 2 / (smallest * scale));
    };
    let total = items[start].size;
    for (end = start + 1; end < items.length; total += items[end++].size)
      if (worst(total + items[end].size, items[end].size) > worst(total, items[end - 1].size)) break;
    const depth = total * scale / side, upright = width >= height;
    let along = 0;
    for (const item of items.slice(start, end)) {
      const length = side * item.size / total;
      placed.push(upright ? {item, x, y: y + along, width: depth, height: length}
                          : {item, x: x + along, y, width: length, height: depth});
      along += length;
    }
    if (upright) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
    left -= total;
  }
  return placed;
}

// Whether a text has every word that is being searched for.
function matches(text) {
  const lower = text.toLowerCase();
  return search.value.toLowerCase().split(/\s+/).every(word => lower.includes(word));
}

// The largest things, with the rest of the `total` as one.
function tilesOf(things, measure, number = things.length, total = sum(things, thing => thing[measure])) {
  const tiles = things.map(thing => ({thing, name: thing.name, labels: thing.labels || [thing.label], size: thing[measure]}))
      .sort((a, b) => b.size - a.size).slice(0, MOST_TILES);
  const name = `${count(number - tiles.length)} more`;
  if (number > tiles.length) tiles.push({name, labels: [name], size: total - sum(tiles, tile => tile.size)});
  return tiles.filter(tile => tile.size > 0).sort((a, b) => b.size - a.size);
}

// The axes or arguments, the one that multiplies the most first. Those tied to another come after it.
const positionsOf = thing => [...thing.positions].sort((a, b) => b.factor - a.factor || !!a.tied - !!b.tied);
const nameOf = position => position.parameter || position.name;

// Gives a tile the first of its labels that fits whole, and returns the height that it takes.
function label(tile, texts, {width, height}) {
  if (width < 16 || height < 18) return 0;
  const span = add(tile, "span");
  for (const text of texts) {
    span.textContent = text;
    if (span.scrollWidth <= span.clientWidth && span.offsetHeight <= height) return span.offsetHeight;
  }
  span.remove();
  return 0;
}

function drawTile(parent, box, color, measure) {
  const {item, x, y, width, height} = box, tile = add(parent, "div", "tile");
  const size = measure === "instances" ? count(item.size) : bytes(item.size).replace(" ", "\u00a0");
  Object.assign(tile.style, {left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px`,
                             background: color});
  tile.title = `${item.name}\n${size}` + (item.thing ? `, ${count(item.thing.instances)} instances` : "");
  const texts = item.labels.map(text => text.replace(/(::|_|<|=|\)|[a-z](?=[A-Z]))(?=.)/g, "$1\u200b")); // may break there
  const gap = parent.className === "map" ? "\u2002" : "\n";
  return [tile, label(tile, [texts[0] + gap + size, ...texts], box)];
}

// A value's label has its position's name if that fits, and if no band above it says so.
function valuesOf(position, isOpened) {
  return position.values.map(value => ({
    ...value, name: `${nameOf(position)}=${value.name}`,
    labels: [...isOpened ? [] : [`${nameOf(position)}=${value.label}`], value.label, value.label.replace(/^\(\w+\)/, "")]}));
}

function describe(position, thing) {
  const leader = thing.positions.find(other => other.name === position.tied);
  return `${nameOf(position)} ${leader ? `follows ${nameOf(leader)}` : `costs ${+position.factor.toFixed(1)} times`}`;
}

function drawTreemap() {
  const views = [["specs", report.specs], ["kernel templates", report.templates],
                 ["host templates", report.host_templates]]
      .map(([name, things]) => [name, things, sum(things, thing => thing.code_bytes + (thing.ir_bytes || 0))])
      .filter(([, , size]) => size).sort((a, b) => b[2] - a[2]);
  if (!views.length) return () => {};
  const section = reveal("treemap"), map = section.querySelector(".map");
  const controls = section.querySelector(".controls");
  const menu = (label, choices) => {
    const select = add(add(controls, "label", "", label), "select");
    for (const [value, text] of choices) add(select, "option", "", text).value = value;
    return select;
  };
  const view = menu("Show", views.map(([name], index) => [index, name]));
  const measure = menu("by", [["code_bytes", "code"], ["stored_bytes", "stored bytes"], ["instances", "instances"]]);
  if (report.templates.some(template => template.deferred)) measure.value = "stored_bytes";
  const hint = add(controls, "span");
  let opened = null;

  // Each tile is split by its dearest position. An opened one gets a band for every position.
  function draw() {
    map.replaceChildren();
    hint.textContent = opened ? `${opened.name}: click to go back` : "Click a tile for all its axes or arguments";
    const things = views[view.value][1].filter(thing => matches(thing.name)), bands = opened ? positionsOf(opened) : [];
    section.hidden = !opened && !views.some(([, all]) => all.some(thing => matches(thing.name)));
    map.style.height = opened ? `${bands.length * BAND}px` : "";
    const {clientWidth: width, clientHeight: height} = map;
    const boxes = opened
        ? bands.map((position, index) => ({
            item: {name: describe(position, opened), labels: [describe(position, opened)],
                   size: opened[measure.value], position},
            x: 0, y: index * BAND, width, height: BAND}))
        : squarify(tilesOf(things, measure.value), {x: 0, y: 0, width, height});
    boxes.forEach((box, index) => {
      const hue = (212 + index * 137.5) % 360, thing = opened || box.item.thing;
      const [tile, top] = drawTile(map, box, `hsl(${hue} 50% 70%)`, measure.value);
      const position = box.item.position || (thing && positionsOf(thing)[0]);
      if (!position) return;
      tile.classList.add("opens");
      tile.onclick = () => { opened = opened ? null : thing; draw(); };
      if (!top || box.width < 90 || box.height - top < 40) return;
      const inside = {x: 2, y: top, width: box.width - 6, height: box.height - top - 4};
      const values = tilesOf(valuesOf(position, opened), measure.value, position.count, thing[measure.value]);
      for (const part of squarify(values, inside)) drawTile(tile, part, `hsl(${hue} 60% 85%)`, measure.value);
    });
  }
  const reset = () => { opened = null; draw(); };
  view.onchange = reset;
  measure.onchange = window.onresize = draw;
  return reset;
}

// Shows a table's first rows and a button for the others; in a search, all the rows that match.
function prepareTable(section) {
  const rows = [...section.querySelectorAll("tbody tr")], title = section.querySelector("h2").textContent;
  const texts = rows.map(row => [title, row.title, ...[...row.cells].map(cell => cell.textContent)].join(" "));
  const folded = section.querySelectorAll(".folded").length;
  const button = add(section, "button", "", `Show ${count(folded)} more`);
  let isUnfolded = !folded;
  function show() {
    const showsAll = isUnfolded || search.value.trim();
    rows.forEach((row, index) => { row.hidden = !matches(texts[index]) || (!showsAll && row.className === "folded"); });
    button.hidden = !!showsAll;
    section.hidden = rows.every(row => row.hidden);
  }
  button.onclick = () => { isUnfolded = true; show(); };
  return show;
}

function drawFunnel(spec) {
  const funnel = add(reveal("funnel").querySelector(".funnels"), "div");
  add(funnel, "h3", "", spec.name);
  let rows = spec.counts.product;
  const step = label => {
    const line = add(funnel, "div", "step");
    add(line, "span", "", label);
    add(add(line, "div"), "div", "bar").style.width = `${100 * rows / spec.counts.product}%`;
    add(line, "span", "number", count(rows));
  };
  step("product");
  for (const state of ["invalid", "served", "omitted", "jit"]) {
    rows -= spec.counts[state];
    if (spec.counts[state]) step(`less ${count(spec.counts[state])} ${state}`);
  }
  rows = spec.instances;
  step("found in the binaries");
  add(funnel, "p", "", spec.rules.map(rule => `${rule.name} ${count(rule.rows)}`).join(", "));
}

function drawTimeline(build) {
  const section = reveal("timeline");
  const jobs = build.commands.filter(command => command.run === build.run);
  const start = jobs.reduce((first, job) => Math.min(first, job.start_ms), Infinity);
  const outliers = new Set(build.outliers.map(outlier => outlier.name));
  const lane = Math.max(3, Math.min(22, Math.floor(300 / build.peak_jobs)));
  const percent = ms => `${100 * ms / Math.max(build.wall_ms, 1)}%`;
  add(section, "h3", "", `${build.name}: parallelism ${build.parallelism.toFixed(1)}` +
                         (outliers.size ? "; outliers in orange" : ""));
  const lanes = add(section, "div", "lanes");
  lanes.style.height = `${lane * build.peak_jobs}px`;
  for (const job of jobs) {
    const fits = lane >= 14 && job.ms > build.wall_ms / 12;
    const bar = add(lanes, "div", outliers.has(job.name) ? "job outlier" : "job",
                    fits ? job.name.split("/").pop() : "");
    bar.title = `${job.name}\n${seconds(job.ms)}`;
    Object.assign(bar.style, {left: percent(job.start_ms - start), width: percent(job.ms),
                              top: `${lane * job.lane}px`, height: `${lane}px`, lineHeight: `${lane}px`});
  }
  const scale = add(section, "div", "scale");
  for (const part of [0, 0.25, 0.5, 0.75, 1]) add(scale, "span", "", seconds(part * build.wall_ms));
}

report.specs.forEach(drawFunnel);
report.builds.forEach(drawTimeline);
const updates = [...[...document.querySelectorAll(".table")].map(prepareTable), drawTreemap()];
search.oninput = () => {
  for (const update of updates) update();
  document.getElementById("nothing").hidden = !!document.querySelector(".table:not([hidden])");
};
search.oninput();
