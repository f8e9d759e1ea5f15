// Renders a manual with the `marked` package, whose lexer is made of regular expressions.

import { marked } from "marked";

function chapter(number: number): string {
  return [
    `## Chapter ${number}: the *quick* way`,
    `Some **bold** text, \`code ${number}\`, and a [link](https://example.com/${number} "title") in a paragraph\nthat goes on for a second line & has <b>markup</b>.`,
    `- first item\n- second with _emphasis_\n  1. nested ${number}\n  2. ~~struck~~`,
    `> A quotation, number ${number},\n> on two lines.`,
    `\`\`\`ts\nconst answer = ${number} < 100;\n\`\`\``,
    `| Name | Count |\n|---|--:|\n| apples | ${number} |\n| pears | ${number * 2} |`,
  ].join("\n\n");
}

let [characters, links] = [0, 0];
for (let manual = 0; manual < 250; manual++) {
  const html = marked.parse(Array.from({ length: 20 }, (_, at) => chapter(manual + at)).join("\n\n")) as string;
  characters += html.length;
  links += html.split("<a ").length - 1;
}
console.log(`${characters} characters, ${links} links`);
