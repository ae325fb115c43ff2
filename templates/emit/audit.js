// Draws the treemap, the funnel and the timeline. Names reach the page only as textContent or title.
"use strict";
const report = JSON.parse(document.getElementById("report").textContent);
const MOST_TILES = 300;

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

// The largest things, with the rest as one.
function tilesOf(things, measure) {
  const tiles = things.map(thing => ({thing, name: thing.name, size: thing[measure]}))
      .filter(tile => tile.size > 0).sort((a, b) => b.size - a.size);
  const rest = tiles.splice(MOST_TILES);
  if (rest.length) tiles.push({name: `${count(rest.length)} more`, size: sum(rest, tile => tile.size)});
  return tiles.sort((a, b) => b.size - a.size);
}

// The axes or arguments that have several values, the one that multiplies the most first.
function positionsOf(thing) {
  return (thing.axes || thing.arguments || []).filter(position => position.values.length > 1)
      .sort((a, b) => b.factor - a.factor);
}

function drawTile(parent, {item, x, y, width, height}, color, measure) {
  const tile = add(parent, "div", "tile");
  const size = measure === "instances" ? count(item.size) : bytes(item.size);
  Object.assign(tile.style, {left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px`,
                             background: color});
  tile.title = `${item.name}\n${size}` + (item.thing ? `, ${count(item.thing.instances)} instances` : "");
  if (width > 40 && height > 18) add(tile, "span", "", `${item.name} (${size})`);
  return tile;
}

const named = position => position.values.map(value => ({...value, name: `${position.name}=${value.name}`}));

function drawTreemap() {
  const views = [["specs", report.specs], ["kernel templates", report.templates],
                 ["host templates", report.host_templates]]
      .map(([name, things]) => [name, things, sum(things, thing => thing.code_bytes + (thing.ir_bytes || 0))])
      .filter(([, , size]) => size).sort((a, b) => b[2] - a[2]);
  if (!views.length) return;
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
    const {clientWidth: width, clientHeight: height} = map;
    const bands = opened ? positionsOf(opened) : [];
    const boxes = opened
        ? bands.map((position, index) => ({
            item: {name: `${position.name} costs ${+position.factor.toFixed(1)} times`,
                   size: opened[measure.value], position},
            x: 0, y: index * height / bands.length, width, height: height / bands.length}))
        : squarify(tilesOf(views[view.value][1], measure.value), {x: 0, y: 0, width, height});
    boxes.forEach((box, index) => {
      const hue = (212 + index * 137.5) % 360;
      const tile = drawTile(map, box, `hsl(${hue} 50% 70%)`, measure.value);
      const position = box.item.position || (box.item.thing && positionsOf(box.item.thing)[0]);
      if (!position) return;
      tile.classList.add("opens");
      tile.onclick = () => { opened = opened ? null : box.item.thing; draw(); };
      if (box.width < 60 || box.height < 40) return;
      const inside = {x: 2, y: 20, width: box.width - 6, height: box.height - 24};
      for (const part of squarify(tilesOf(named(position), measure.value), inside))
        drawTile(tile, part, `hsl(${hue} 60% 85%)`, measure.value);
    });
  }
  view.onchange = () => { opened = null; draw(); };
  measure.onchange = window.onresize = draw;
  draw();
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
drawTreemap();
