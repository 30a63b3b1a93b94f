// Run from this folder, with the packages that acceptance installs.
import js from "./acceptance/node_modules/@eslint/js/src/index.js";

export default [
    { ignores: ["**/target/"] },
    js.configs.recommended,
    // The type checker knows each file's globals, and finds an undefined name.
    { rules: { "no-undef": "off" } },
    { files: ["bench/proxy/*.js"], languageOptions: { sourceType: "script" } },
];
