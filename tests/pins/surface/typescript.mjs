// Prints one fact a line about a module's exports. Arguments: a folder that has the compiler
// installed, and the module.
import { createRequire } from "node:module";
import { join } from "node:path";

const [installed, entry] = process.argv.slice(2);
const ts = createRequire(join(installed, "package.json"))("typescript");
const program = ts.createProgram([entry], {
  lib: ["lib.es5.d.ts"],
  types: [],
  strict: true,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
});
const checker = program.getTypeChecker();
const say = (fact) => console.log(`typescript ${fact}`);

function isPublic({ name, declarations = [] }) {
  const isHidden = (declaration) =>
    program.isSourceFileDefaultLibrary(declaration.getSourceFile()) ||
    ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier;
  return !name.startsWith("#") && name !== "prototype" && !declarations.some(isHidden);
}

function describeCalls(name, type) {
  for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
    signature.parameters.forEach(({ valueDeclaration }, place) => {
      say(`${name} takes argument ${place}`);
      const optional = checker.isOptionalParameter(valueDeclaration);
      if (!optional && !valueDeclaration.dotDotDotToken) say(`${name} requires argument ${place}`);
    });
  }
}

function describeMembers(prefix, type) {
  if (type.isUnion()) {
    for (const each of type.types) {
      if (each.isStringLiteral()) say(`${prefix} allows ${JSON.stringify(each.value)}`);
    }
  } else if (!checker.isArrayLikeType(type)) {
    for (const member of checker.getPropertiesOfType(type).filter(isPublic)) {
      say(`${prefix}.${member.name}`);
      describeCalls(`${prefix}.${member.name}`, checker.getTypeOfSymbol(member));
    }
  }
}

function describeModule(prefix, module) {
  for (const exported of checker.getExportsOfModule(module)) {
    const name = prefix + exported.name;
    const isAlias = exported.flags & ts.SymbolFlags.Alias;
    const symbol = isAlias ? checker.getAliasedSymbol(exported) : exported;
    if (checker.isUnknownSymbol(symbol)) continue;
    say(name);
    if (symbol.flags & ts.SymbolFlags.ValueModule) {
      describeModule(`${name}.`, symbol);
      continue;
    }
    if (symbol.flags & ts.SymbolFlags.Type) {
      describeMembers(name, checker.getDeclaredTypeOfSymbol(symbol));
    }
    const typeOnly = exported.declarations.some(ts.isTypeOnlyImportOrExportDeclaration);
    if (symbol.flags & ts.SymbolFlags.Value && !typeOnly) {
      say(`${name} is a value`);
      describeCalls(name, checker.getTypeOfSymbol(symbol));
      describeMembers(`static ${name}`, checker.getTypeOfSymbol(symbol));
    }
  }
}

describeModule("", checker.getSymbolAtLocation(program.getSourceFile(entry)));
