module.exports = {
  title: "Orchard",
  url: "https://example.com",
  baseUrl: "/",
  i18n: { defaultLocale: "en", locales: ["en", "fr"] },
  themes: ["@docusaurus/theme-classic"],
  plugins: [
    "@docusaurus/plugin-content-docs",
    "@docusaurus/plugin-content-pages",
    "@docusaurus/plugin-sitemap",
  ],
  themeConfig: { navbar: { title: "Orchard", items: [{ type: "doc", docId: "intro" }] } },
};
