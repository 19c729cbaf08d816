export default function (config) {
  config.addPassthroughCopy("CNAME");
  config.addGlobalData("layout", "page.liquid");
  return { dir: { input: "src" } };
}
