// Starts Swagger UI. Its online validator would send this server's address to another host.
SwaggerUIBundle({
  dom_id: "#reference",
  url: "openapi.yaml",
  validatorUrl: null,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
});
