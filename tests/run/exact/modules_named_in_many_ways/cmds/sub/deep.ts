export default "deep"
