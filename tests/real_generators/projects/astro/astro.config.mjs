import node from "@astrojs/node";
import sitemap from "@astrojs/sitemap";

export default {
  site: "https://example.com",
  adapter: node({ mode: "standalone" }),
  integrations: [sitemap()],
};
