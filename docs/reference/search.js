// The theme's search takes a leading "-" for "not", and finds nothing for a flag such as --exclude.
// So it reads the query without those dashes, while the box still shows what was typed.
(() => {
  const box = document.querySelector("[data-md-component=search-query]");
  const { get, set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
  Object.defineProperty(box, "value", { set, get: () => get.call(box).replace(/(^|\s)-+/g, "$1") });
})();
