/** The exports of crates/edge, through the glue that the build generates. */
declare module "cauce-edge" {
  export function serve(request: Request, env: unknown): Promise<Response>;
  export function apologise(request: Request): Response;
  export function __wbg_reset_state(): void;

  class RustObject {
    constructor(state: DurableObjectState, env: unknown, name: string);
    call(message: Uint8Array): Uint8Array | Promise<Uint8Array>;
    alarm(): Promise<void>;
    free(): void;
  }
  export { RustObject as Customer, RustObject as List, RustObject as Workspace };
}

/** The web chat's script, built from widget/. */
declare module "cauce-widget" {
  const script: string;
  export default script;
}
