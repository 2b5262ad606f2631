// What the colours and the marks mean. It names only what this replay has, so that a blue body is not taken for water.

const ISLAND_LEGEND = "each colour is an island (bodies that touch or are jointed); colours repeat";

function legendEntry(kind, text, style = {}) {
  const swatch = document.createElement("i");
  swatch.className = kind;
  Object.assign(swatch.style, style);
  const entry = document.createElement("li");
  entry.append(swatch, text);
  return entry;
}

function islandEntry() {
  const share = 100 / inks.islands.length;
  const stripes = inks.islands.map((color, k) => `${color.opaque} ${k * share}% ${(k + 1) * share}%`);
  return legendEntry("island", ISLAND_LEGEND, { background: `linear-gradient(to right, ${stripes})` });
}

function showLegend(stage, losses) {
  const isSolid = (form) => form.role === "solid";
  const isOfType = (body, name) => TYPES[stage.types[body]] === name;
  const hasType = (name) => stage.models.some((model, body) => isOfType(body, name) && model.some(isSolid));
  const hasRole = (role) => cast.forms.some((form) => form.role === role);
  const dynamic = { island: ["island"], sleep: ["awake", "asleep"], type: ["dynamic"] }[element("coloring").value];
  const names = [
    ...(hasType("dynamic") ? dynamic : []),
    ...["kinematic", "static"].filter(hasType),
    ...["fluid", "sensor"].filter(hasRole),
    ...(cast.joints.length > 0 ? ["joint"] : []),
    ...(summary.contact_rows > 0 ? ["contact"] : []),
  ];
  const colorEntry = (name) => legendEntry(name, name, { background: inks[name].fill, borderColor: inks[name].edge });
  const colors = names.map((name) => (name === "island" ? islandEntry() : colorEntry(name)));
  const marks = losses.causes.map((cause) => legendEntry(cause.kind, cause.legend));
  element("legend").replaceChildren(...colors, ...marks);
}

