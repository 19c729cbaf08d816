// Prints where a host's own code sends each path: node ask_hosts.mjs FILE PATH...
import { readFileSync } from "node:fs";
import { parseAllRedirects } from "@netlify/redirect-parser";
import vercel from "@vercel/routing-utils";
import redirector from "netlify-redirector";

const [file, ...paths] = process.argv.slice(2);
const text = readFileSync(file, "utf8");

async function netlify() {
  const { errors } = await parseAllRedirects({ redirectsFiles: [file], configRedirects: [] });
  if (errors.length) throw errors[0];
  const matcher = await redirector.parsePlain(text, {});
  const request = { scheme: "https", host: "example.com", query: "", getHeader: () => "", getCookie: () => "" };
  return (path) => matcher.match({ ...request, path })?.to;
}

function byVercel() {
  const { routes, error } = vercel.getTransformedRoutes(JSON.parse(text));
  if (error) throw new Error(error.message);
  return (path) => {
    const route = routes.find((one) => new RegExp(one.src).test(path));
    return route && path.replace(new RegExp(route.src), route.headers.Location);
  };
}

const answer = file.endsWith(".json") ? byVercel() : await netlify();
console.log(JSON.stringify(paths.map((path) => answer(path) ?? null)));
