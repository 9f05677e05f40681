import shop
from mcp.server import MCPServer

server = MCPServer("shop")
server.tool()(shop.lookup_order)
server.tool()(shop.check_eligibility)
server.run()
