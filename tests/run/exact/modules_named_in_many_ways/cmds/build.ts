export default "build"
