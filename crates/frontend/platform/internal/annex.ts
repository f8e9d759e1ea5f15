// Calls of the annex, which has the largest libraries. Each of its services is linked only with code that spells its name.

type Operations<Listed> = Record<keyof Listed, Callback>;

/** `Listed` declares its operations. Their arguments and results are plain data, bytes, and opaque handles. */
export class Service<Listed extends Operations<Listed>> {
  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  call<Name extends keyof Listed>(operation: Name, ...values: Parameters<Listed[Name]>): ReturnType<Listed[Name]> {
    return $Annex.call(this.#name, operation, values);
  }

  /** For an operation that may take long, during which a host must be able to stop the program. */
  callSlowly<Name extends keyof Listed>(
    operation: Name,
    ...values: Parameters<Listed[Name]>
  ): ReturnType<Listed[Name]> {
    return $Annex.callSlowly(this.#name, operation, values);
  }

  /** Runs an operation on another thread. */
  submit<Name extends keyof Listed>(
    callback: (error: Error | null, result: ReturnType<Listed[Name]>) => void,
    operation: Name,
    ...values: Parameters<Listed[Name]>
  ): void {
    $Annex.submit(this.#name, operation, values, callback);
  }
}
