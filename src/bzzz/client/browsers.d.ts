// tsconfig.json allows ES2022, which the oldest browsers that we promise have whole. They also have these of ES2023.
interface Array<T> {
  findLast(predicate: (value: T) => unknown): T | undefined;
  findLastIndex(predicate: (value: T) => unknown): number;
}
