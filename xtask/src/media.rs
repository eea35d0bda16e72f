//! The media Worker. Its module reads strangers' files, so it is sealed: it has no imports, and
//! traps when it has used its memory or its fuel.

use std::path::Path;

use anyhow::{Context, Result};
use walrus::ir::{BinaryOp, InstrSeqId, Loop, UnaryOp, Value, Visitor, dfs_in_order};
use walrus::{ConstExpr, ExportItem, GlobalId, ImportKind, LocalFunction, Module, ValType};

use crate::build::Profile;
use crate::shell::{cargo, command, root, step};
use crate::{output, wasm};

const EXPORTS: &[&str] =
    &["memory", "reserve", "start", "length", "attachment", "document", "table"];
/// 512 MB.
const MEMORY_PAGES: u64 = 8192;
/// Calls and turns of loops. workerd cannot stop a module by the clock.
const FUEL: i64 = 6_000_000_000;

pub fn build(profile: Profile) -> Result<()> {
    // As a cdylib only here: the other Worker links this crate too, without its readers.
    let mut compile = cargo();
    compile.args(["rustc", "--crate-type", "cdylib", "--features", "module"]);
    let module = wasm::compile_with(&mut compile, "media", profile)?;
    let (worker, recipe) = (root().join("server/media"), root().join(file!()));
    output::refresh("media", &[&module, &worker, &recipe], |out| {
        seal(&module, &out.join("media.wasm"))?;
        wasm::optimise(&out.join("media.wasm"), profile)?;
        step(
            command("esbuild")
                .arg(worker.join("index.js"))
                .args(["--format=esm", "--log-level=warning"])
                .arg(format!("--outdir={}", out.display())),
        )
    })
}

fn seal(input: &Path, output: &Path) -> Result<()> {
    let mut module = Module::from_file(input)?;
    let others = module.exports.iter().filter(|export| !EXPORTS.contains(&&*export.name));
    for export in others.map(|export| export.id()).collect::<Vec<_>>() {
        module.exports.delete(export);
    }
    module.customs.remove_raw("__wasm_bindgen_unstable");
    answer_imports_with_zero(&mut module)?;
    walrus::passes::gc::run(&mut module);

    module.memories.iter_mut().next().context("no memory")?.maximum = Some(MEMORY_PAGES);
    let fuel =
        module.globals.add_local(ValType::I64, true, false, ConstExpr::Value(Value::I64(FUEL)));
    module.exports.add("fuel", ExportItem::Global(fuel));
    module.funcs.iter_local_mut().for_each(|(_, function)| burn(function, fuel));
    module.emit_wasm_file(output)
}

/// The imports are wasm-bindgen's, for the time that rxing stamps on results and nobody reads.
fn answer_imports_with_zero(module: &mut Module) -> Result<()> {
    for import in module.imports.iter().map(|import| import.kind.clone()).collect::<Vec<_>>() {
        let ImportKind::Function(function) = import else { continue };
        let results = module.types.results(module.funcs.get(function).ty()).to_vec();
        module.replace_imported_func(function, |(body, _)| {
            for result in results {
                match result {
                    ValType::F64 => body.f64_const(0.0),
                    _ => body.i32_const(0),
                };
            }
        })?;
    }
    Ok(())
}

/// Makes the function, and each of its loops, start by taking one unit of fuel.
fn burn(function: &mut LocalFunction, fuel: GlobalId) {
    struct Starts(Vec<InstrSeqId>);
    impl Visitor<'_> for Starts {
        fn visit_loop(&mut self, instruction: &Loop) {
            self.0.push(instruction.seq);
        }
    }
    let mut starts = Starts(vec![function.entry_block()]);
    dfs_in_order(&mut starts, function, function.entry_block());
    for start in starts.0 {
        let mut code = function.builder_mut().instr_seq(start);
        let rest = std::mem::take(code.instrs_mut());
        code.global_get(fuel).i64_const(1).binop(BinaryOp::I64Sub).global_set(fuel);
        code.global_get(fuel).unop(UnaryOp::I64Eqz);
        code.if_else(None, |empty| _ = empty.unreachable(), |_| {});
        code.instrs_mut().extend(rest);
    }
}
