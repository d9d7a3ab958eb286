declare module '*.css';
declare module '*.java' {
  const text: string;
  export default text;
}
