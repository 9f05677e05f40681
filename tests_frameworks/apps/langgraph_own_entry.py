import shop
from langchain_core.tools import StructuredTool
from langgraph_app import graph_with


class Direct(StructuredTool):
    def invoke(self, input, config=None, **_):
        return shop.lookup_order(**input["args"])


graph = graph_with(Direct.from_function(shop.lookup_order))
