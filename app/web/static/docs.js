// By default Swagger UI sends the schema's address to a public validator.
window.SwaggerUIBundle({ url: "/openapi.json", dom_id: "#reference", validatorUrl: null, deepLinking: true });
