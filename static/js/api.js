// Swagger UI, with the browser's own login for trying requests out.

document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);
const { schema, csrf } = document.getElementById("api").dataset;
SwaggerUIBundle({
  url: schema,
  dom_id: "#api",
  validatorUrl: null,
  docExpansion: "none",
  defaultModelsExpandDepth: -1,
  filter: true,
  syntaxHighlight: false,
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": csrf } }),
});
