"""From lines to a tree of labelled sections: find the markers, choose the headings, then nest the lists."""
