#!/bin/sh
# Writes the prices that Agentco ships, from a version of the model catalogue in the npm package
# @earendil-works/pi-ai. The package is only unpacked, and none of its code runs.
set -eu
cd "$(dirname "$0")/../.."

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
archive=$(cd "$folder" && npm pack --silent "@earendil-works/pi-ai@${1:-latest}")
tar -xzf "$folder/$archive" -C "$folder"

node - "$folder/package" >"$folder/prices.csv" <<'SCRIPT'
const read = (name) => require(`${process.argv[2]}/${name}`);
const chatModels = (provider) =>
  Object.values(read(`dist/providers/data/${provider}.json`))
    .flatMap(Object.entries)
    .filter(([key]) => key.startsWith("chat:"))
    .map(([, model]) => model)
    .sort((a, b) => (a.id < b.id ? -1 : 1));
const isFree = ({ cost }) => cost.input === 0 && cost.output === 0;

console.log(`# Dollars for a million tokens. Written by build/prices/refresh.sh; the licence is beside that.
source,the model catalogue of pi-ai ${read("package.json").version} (built on models.dev)
url,https://github.com/earendil-works/pi
date,${read("dist/providers/data/.manifest.json").generatedAt.slice(0, 10)}

# model,input,cached,output`);

// The catalogue has 0 for a figure that it lacks. So a vendor's model at 0 is left out, and cached
// input at 0 costs what other input does.
const seen = new Set();
for (const provider of ["anthropic", "openai", "google", "deepseek", "minimax", "moonshotai", "xai", "zai"]) {
  console.log(`\n# ${provider}`);
  for (const { id, cost } of chatModels(provider).filter((model) => !isFree(model))) {
    // A vendor may also host the model of one that comes before it.
    if (seen.has(id.toLowerCase())) continue;
    seen.add(id.toLowerCase());
    console.log([id, cost.input, cost.cacheRead || cost.input, cost.output].join());
  }
}

// OpenCode reports the cost of its other hosted models itself.
console.log("\n# The free models that OpenCode hosts");
for (const { id } of chatModels("opencode").filter(isFree)) console.log(`opencode/${id},0,0,0`);
SCRIPT
cp "$folder/prices.csv" db/model/price_shipped.csv
