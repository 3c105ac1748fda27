// Drives the server with one of the official MCP clients, and prints what it saw.
// Usage: node client.mjs handshake|stateless SERVER
const [era, command] = process.argv.slice(2);
const stateless = era === 'stateless';
const { Client } = await import(stateless ? '@modelcontextprotocol/client' : '@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = await import(
  stateless ? '@modelcontextprotocol/client/stdio' : '@modelcontextprotocol/sdk/client/stdio.js');

const client = new Client({ name: era, version: '1' }, stateless ? { versionNegotiation: { mode: { pin: '2026-07-28' } } } : {});
await client.connect(new StdioClientTransport({ command, env: { PARAVIEW_MCP_HOME: process.env.PARAVIEW_MCP_HOME } }));
const run = code => client.callTool({ name: 'execute_paraview_code', arguments: { code } });

const tools = (await client.listTools()).tools.map(tool => tool.name);
const built = await run('Show(Contour(Wavelet(), ContourBy="RTData", Isosurfaces=[150])); ResetCamera()');
const picture = (await client.callTool({ name: 'get_screenshot', arguments: { width: 320, height: 200 } })).content[1].mimeType;
const failed = await run('Contuor()');
await client.close();
console.log(JSON.stringify({ tools, built, picture, failed }));
