animbus_layer(USES analysis read APART rules search)
