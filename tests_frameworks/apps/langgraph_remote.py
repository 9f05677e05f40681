import scripted_model
from langgraph.pregel.remote import RemoteGraph

graph = RemoteGraph("billing", url=scripted_model.serve())
