name: gpuimg
display_name: gpuimg
contributions:
  commands:
    - id: gpuimg.remove_stripes
      title: Remove stripes
      python_name: gpuimg.napari._widget:StripesWidget
  widgets:
    - command: gpuimg.remove_stripes
      display_name: Remove stripes
