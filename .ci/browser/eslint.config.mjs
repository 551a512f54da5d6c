import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // It is tsc that knows the browser's names, and finds unknown ones.
      "no-undef": "off",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map(property => ({
          property,
          message: "Names in a net must stay text: use textContent.",
        })),
      ],
    },
  },
];
