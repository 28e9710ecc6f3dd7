const escapeHtml = (text) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function greeting(name, hour) {
  return `<h1>Good ${hour < 12 ? 'morning' : 'afternoon'}, ${escapeHtml(name)}</h1>`;
}

module.exports = { greeting };
