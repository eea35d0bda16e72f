;; An engine that lists one agent, and then never finishes another request.
(module
  (memory (export "memory") 2)
  (data (i32.const 8) "{\"ok\":[{\"agent\":\"soporte\",\"numbers\":[\"+541150000000\"],\"subagents\":[],\"answeringMachine\":\"off\"}]}")
  (func (export "cauce_abi") (result i32) (i32.const 1))
  (func (export "cauce_input") (param i32) (result i32) (i32.const 1024))
  (func (export "cauce_call") (param i32 i32) (result i64)
    (loop $forever (br_if $forever (i32.load (i32.const 0))))
    (i32.store (i32.const 0) (i32.const 1))
    (i64.or (i64.shl (i64.const 8) (i64.const 32)) (i64.const 96))))
