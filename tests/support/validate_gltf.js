// Prints each error that the Khronos validator finds in the file given: its code, then where it is.
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

const file = process.argv[2];
const beside = async (uri) => fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)));
const options = { maxIssues: 0, externalResourceFunction: beside };
validator.validateBytes(fs.readFileSync(file), options).then((report) => {
  for (const issue of report.issues.messages) {
    if (issue.severity === 0) console.log(issue.code, issue.pointer);
  }
});
