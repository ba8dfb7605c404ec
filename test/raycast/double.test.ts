import path from "node:path";
import ts from "typescript";
import * as double from "./double";
import { TYPINGS } from "./double/typings";

const folder = path.join(__dirname, "double");
const { config } = ts.readConfigFile(path.join(folder, "tsconfig.json"), ts.sys.readFile);
const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, folder);
const program = ts.createProgram(fileNames, options);
const checker = program.getTypeChecker();

/** The paths of the members of `value` that `type` lacks. */
function strays(value, type, prefix = "") {
  if (Object(value) !== value || /^Keyboard\.Shortcut\.Common\.\w+\.$/.test(prefix)) return [];
  return Object.entries(value).flatMap(([name, member]) => {
    const symbol = checker.getPropertyOfType(type, name);
    return symbol ? strays(member, checker.getTypeOfSymbol(symbol), `${prefix}${name}.`) : [prefix + name];
  });
}

const realApi = () => checker.getTypeOfSymbol(checker.getSymbolAtLocation(program.getSourceFile(TYPINGS)));

test("the double's functions and props type-check against the real API", () => {
  const faults = ts
    .getPreEmitDiagnostics(program)
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
  expect(faults).toEqual([]);
});

test("the double has nothing that the real API lacks", () => {
  expect(strays(double, realApi())).toEqual([]);
  expect(strays({ List: { Item: { Footer() {} } } }, realApi())).toEqual(["List.Item.Footer"]);
});
