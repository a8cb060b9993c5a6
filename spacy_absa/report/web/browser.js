// The linter knows no browser. With these named here, it can refuse any other undefined name.
export const { document, history, matchMedia, Option } = globalThis;
