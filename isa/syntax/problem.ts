/** What is wrong with one statement. The assembler adds the file, the line and the macro. */
export class SyntaxProblem extends Error {
  override readonly name = 'SyntaxProblem';

  constructor(
    message: string,
    /** Counted from 1. */
    readonly column?: number,
    readonly hint?: string,
  ) {
    super(message);
  }
}
