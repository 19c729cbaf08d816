export default {
  title: "Night Sky",
  cleanUrls: true,
  lastUpdated: true,
  sitemap: { hostname: "https://example.com" },
  locales: {
    root: { label: "English", lang: "en" },
    fr: { label: "Français", lang: "fr" },
  },
};
