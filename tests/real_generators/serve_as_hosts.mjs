// Says which paths each host's own code serves: node serve_as_hosts.mjs HOST CASES.json ANSWERS.json
// A case has `files`, the host's configs by name, and `paths` of pages in the folder `site`.
// Its answer has true for each path that gives an anonymous visitor a page to index, and is null
// if the host would refuse the config.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer, get } from "node:http";

const isFile = (path) => existsSync(`site${path}`) && statSync(`site${path}`).isFile();
const fileAt = (path, endings) => endings.map((end) => decodeURI(path) + end).find(isFile);
const isIndexed = (directives) => !/noindex/.test(directives ?? "");
const builtFile = (path) => fileAt(path.replace(/\/$/, ""), ["", "/index.html", ".html"]).slice(1);

async function netlify() {
  const { parseAllHeaders } = await import("@netlify/headers-parser");
  const { parseAllRedirects } = await import("@netlify/redirect-parser");
  const { default: redirector } = await import("netlify-redirector");
  const visitor = { scheme: "https", host: "example.com", query: "", getHeader: () => "", getCookie: () => "" };
  return async (files) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(name, text);
    const common = { netlifyConfigPath: "netlify.toml", minimal: false };
    const { headers } = await parseAllHeaders({ ...common, headersFiles: ["site/_headers"] });
    const parsed = await parseAllRedirects({ ...common, redirectsFiles: ["site/_redirects"], configRedirects: [] });
    // The redirector has its own names for two fields.
    const rules = parsed.redirects.map(({ from, query, ...rest }) => ({ ...rest, origin: from, params: query }));
    const matcher = await redirector.parseJSON(JSON.stringify(rules), { jwtSecret: "s", jwtRoleClaim: "roles" });
    return (path) => {
      const match = matcher.match({ ...visitor, path });
      if (match && (match.force404 || match.exceptions?.JWT || (match.force && match.status >= 300))) return false;
      const sent = headers.filter((rule) => rule.forRegExp.test(path)).map((rule) => rule.values);
      return sent.every((values) => !values["Basic-Auth"] && isIndexed(values["X-Robots-Tag"]));
    };
  };
}

async function vercel() {
  const { default: utils } = await import("@vercel/routing-utils");
  console.error = () => {}; // The library reports how two versions of path-to-regexp differ.
  const holds = ({ type, value }) => type === "host" && value === "example.com";
  return (files) => {
    const config = JSON.parse(files["vercel.json"]);
    const { routes, error } = utils.getTransformedRoutes(config);
    if (error) return null;
    const stored = (path) => {
      const stem = path.replace(/\/$/, "");
      return fileAt(path, [""]) ?? fileAt(stem, config.cleanUrls ? ["/index.html", ".html"] : ["/index.html"]);
    };
    return (path) => {
      let directives;
      let isPastFiles = false;
      for (const route of routes ?? []) {
        if (route.handle) {
          if (stored(path)) break;
          isPastFiles = true;
        } else if (new RegExp(route.src).test(path) && (route.has ?? []).every(holds) && !route.missing?.some(holds)) {
          if (route.status) return false;
          if (isPastFiles) {
            const target = path.replace(new RegExp(route.src), route.dest).split("?")[0];
            return Boolean(stored(target)) && isIndexed(directives);
          }
          directives = route.headers?.["X-Robots-Tag"] ?? directives;
        }
      }
      return Boolean(stored(path)) && isIndexed(directives);
    };
  };
}

async function firebase() {
  const { default: superstatic } = await import("superstatic/lib/superstatic.js");
  const { globSync } = await import("glob");
  let handle;
  const server = createServer((request, response) => handle(request, response, () => response.writeHead(500).end()));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  const address = { host: "127.0.0.1", port: server.address().port };
  return (files) => {
    const config = JSON.parse(files["firebase.json"]).hosting;
    // This is the call by which Firebase's command lists the files to upload.
    const uploaded = globSync("**/*", { cwd: "site", dot: true, nodir: true, posix: true, ignore: config.ignore });
    handle = superstatic({ config, stack: "strict" });
    return (path) =>
      uploaded.includes(builtFile(path)) &&
      new Promise((resolve, reject) =>
        get({ ...address, path }, (response) => {
          const isServed = response.statusCode === 200 && isIndexed(response.headers["x-robots-tag"]);
          response.resume().on("end", () => resolve(isServed));
        }).on("error", reject),
      );
  };
}

// Cloudflare's parsers are not published as a library. This is the one that reads `.assetsignore`.
async function cloudflare() {
  const { default: ignore } = await import("ignore");
  return (files) => {
    const rules = ignore().add(files["site/.assetsignore"].split("\n"));
    return (path) => !rules.test(builtFile(path)).ignored;
  };
}

const [host, cases, output] = process.argv.slice(2);
const deploy = await { netlify, vercel, firebase, cloudflare }[host]();
const answers = [];
for (const { files, paths } of JSON.parse(readFileSync(cases, "utf8"))) {
  const serves = await deploy(files);
  const answer = serves && [];
  for (const path of serves ? paths : []) answer.push(await serves(path));
  answers.push(answer);
}
writeFileSync(output, JSON.stringify(answers));
